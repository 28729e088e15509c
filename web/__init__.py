"""The Flask app and its page."""
