"""Reads a card, a hand or a deck, whoever wrote its class."""
