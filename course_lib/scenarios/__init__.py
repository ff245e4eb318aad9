"""The lessons' small worlds, a folder each, and the policies that stand in for a model in them. See README.md."""
