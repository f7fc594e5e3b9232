"""The models, in NumPy alone: arrays in, arrays out.

Shapes are written with n rows, d columns and k classes.
"""
