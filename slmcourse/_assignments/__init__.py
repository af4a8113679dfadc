"""What an instructor writes: masters and tasks, and the cases and notebooks made from them."""
