"""Reads a card or a deck, whoever wrote its class."""
