"""The index of runs, and each run's pages."""

from aiohttp import web

routes = web.RouteTableDef()
