"""The lessons' small worlds, and the policies that stand in for a model in them. Standard library only.

A policy is a pure function of one request. It returns None when the task is not its own.
"""
