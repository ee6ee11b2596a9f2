# From this folder: conda env create -f environment.yml && conda activate rulemine && rulemine run
name: rulemine
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14
  - dask-core>=2025.1  # with distributed, for the cluster; plain dask brings Bokeh
  - distributed
  - ipykernel>=6.29
  - ipywidgets>=8.1
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.9  # plain matplotlib brings Qt
  - nbconvert-core>=7.16  # plain nbconvert brings pandoc
  - numba>=0.61
  - numpy>=2.0
  - openpyxl>=3.1
  - pandas>=2.2
  - papermill>=2.6
  - pillow>=10
  - pooch>=1.8
  - psutil>=6.0
  - pygments>=2.15
  - pyarrow>=16
  - tqdm>=4.66
  - pip
  - pip:
      - -e .
