"""What `watch` shows: a call's steps, its values, and where a card was lost."""
