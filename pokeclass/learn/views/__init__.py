"""Reports and parameters become tables for the terminal. Views fit nothing and write nowhere."""
