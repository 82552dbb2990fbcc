"""The %%step cell and the widgets."""
