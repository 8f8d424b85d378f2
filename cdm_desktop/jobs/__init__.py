"""The verbs that the window, the command line and the Python call share."""
