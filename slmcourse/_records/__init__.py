"""The facts that are stored about a class: roster, receipts, records and marks."""
