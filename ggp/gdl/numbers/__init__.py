"""Arithmetic, comparison and counting in standard rules, which have none: tables of all the values that can occur."""
