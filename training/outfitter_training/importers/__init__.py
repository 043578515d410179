"""Turns the exports of shop systems, and public data sets, into shop folders."""
