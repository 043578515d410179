"""The HTTP service. `application.build` puts it together."""
