"""Puts TLS in front of a gRPC server on loopback. Give it a PEM file, its port and the server's."""

import asyncio
import ssl
import sys
from contextlib import closing, suppress


async def copy(reader, writer):
    with closing(writer), suppress(OSError):
        while data := await reader.read(65_536):
            writer.write(data)
            await writer.drain()


async def serve(pem, port, behind):
    async def relay(client_reader, client_writer):
        reader, writer = await asyncio.open_connection("127.0.0.1", behind)
        await asyncio.gather(copy(client_reader, writer), copy(reader, client_writer))

    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    context.set_alpn_protocols(["h2"])
    server = await asyncio.start_server(relay, "0.0.0.0", port, ssl=context)
    print("listening", flush=True)
    await server.serve_forever()


asyncio.run(serve(*sys.argv[1:]))
