package org.loops.dsl.ide.lsp.protocol;

import com.google.gson.JsonParseException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.MessageConsumer;
import org.eclipse.lsp4j.jsonrpc.RemoteEndpoint;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageConsumer;
import org.eclipse.lsp4j.jsonrpc.json.StreamMessageProducer;
import org.eclipse.lsp4j.jsonrpc.messages.Message;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseMessage;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;

/** JSON-RPC on two streams. It hands on the parameters of a message as they came, in JSON. */
public final class Connection {
  private final MessageJsonHandler json =
      new MessageJsonHandler(ServiceEndpoints.getSupportedMethods(Client.class));
  private final InputStream in;
  private final MessageConsumer out;
  private final RemoteEndpoint remote;

  public Connection(Endpoint server, InputStream in, OutputStream out) {
    this.in = in;
    this.out = new StreamMessageConsumer(out, json);
    remote = new RemoteEndpoint(this.out, server);
    remote.setJsonHandler(json);
    json.setMethodProvider(remote);
  }

  public Client client() {
    return ServiceEndpoints.toServiceObject(remote, Client.class);
  }

  /** Returns at the end of the input. */
  public void listen() {
    new Reader().listen(this::receive);
  }

  private void receive(Message message) {
    if (message == null) {
      throw new JsonParseException("the content is empty or null");
    }
    remote.consume(message);
  }

  private final class Reader extends StreamMessageProducer {
    Reader() {
      super(in, json, remote);
    }

    /**
     * Reads the whole content first. After a mistake in the JSON, its rest would otherwise be taken
     * for the next header.
     */
    @Override
    protected boolean handleMessage(InputStream input, Headers headers) {
      try {
        byte[] content = input.readNBytes(headers.contentLength);
        return super.handleMessage(new ByteArrayInputStream(content), headers);
      } catch (IOException broken) {
        throw new UncheckedIOException(broken);
      }
    }

    /** Input that is not a message gets an error response without an id. */
    @Override
    protected void fireError(Throwable error) {
      if (error instanceof JsonParseException) {
        ResponseMessage response = new ResponseMessage();
        response.setError(
            error.getCause() instanceof IOException
                ? new ResponseError(ResponseErrorCode.ParseError, "this is not JSON", null)
                : new ResponseError(ResponseErrorCode.InvalidRequest, "this is no message", null));
        out.consume(response);
      } else {
        super.fireError(error);
      }
    }
  }
}
