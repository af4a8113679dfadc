"""Downloads and sheets of learning management systems, with one adapter for each vendor."""
