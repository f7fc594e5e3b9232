"""The lecture's pictures: the numbers behind each, and its drawing."""
