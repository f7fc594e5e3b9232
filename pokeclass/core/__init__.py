"""The models are written in NumPy alone: they take arrays and give arrays.

Shapes are written with n rows, d columns and k classes.
"""
