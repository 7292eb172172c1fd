"""Schedules on the system's cron: our crontab line, and running what is due."""
