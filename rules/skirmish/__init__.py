"""The SF skirmish."""
