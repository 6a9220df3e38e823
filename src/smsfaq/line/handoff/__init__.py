"""A person behind the line: tickets, their replies, and alerts to the staff."""
