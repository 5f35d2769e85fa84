"""The jobs that join the steps: training, the nightly run and its replay."""
