# From this folder: conda env create -f environment.yml && conda activate pssm-teach && pssm-teach lab
name: pssm-teach
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.12
  - biopython>=1.85
  - ipywidgets>=8.1
  - jupyterlab>=4.5
  - matplotlib-base>=3.9
  - numpy>=2.0
  - pandas>=2.2
  - scipy>=1.13
  - tqdm>=4.66
  - nbval
  - pytest
  - pytest-xdist
  - pip
  - pip:
      - jupyterlab-deck>=0.2
      - -e .
