# conda env create --file environment.yml && conda activate copwin && snakemake
name: copwin
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip: # Snakemake is not on conda-forge.
      - --constraint requirements.txt
      - --editable .[cluster]
