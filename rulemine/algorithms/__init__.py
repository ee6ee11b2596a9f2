"""One module for each named algorithm. A trailing `# 3` marks line 3 of its PSEUDOCODE."""
