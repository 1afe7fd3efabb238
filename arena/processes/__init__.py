"""Starts, confines, measures and ends the processes of engines and of their builds."""
