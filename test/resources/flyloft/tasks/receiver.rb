# For a throwaway root. Goes into the background, and saves one POST to 127.0.0.1:8000 as /tmp/posted.
require 'socket'

server = TCPServer.new('127.0.0.1', 8000)
Process.daemon
client = server.accept
File.write('/tmp/posted', client.read(client.gets("\r\n\r\n")[/^content-length: (\d+)/i, 1].to_i))
client.write("HTTP/1.1 204 No Content\r\n\r\n")
