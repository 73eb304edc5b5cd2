package org.loops.dsl.ide.lsp.protocol;

import com.google.common.base.Throwables;
import com.google.common.collect.Maps;
import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.lsp4j.jsonrpc.Endpoint;
import org.eclipse.lsp4j.jsonrpc.ResponseErrorException;
import org.eclipse.lsp4j.jsonrpc.json.JsonRpcMethod;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseError;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;
import org.eclipse.lsp4j.jsonrpc.services.ServiceEndpoints;
import org.eclipse.lsp4j.jsonrpc.validation.ReflectiveMessageValidator;
import org.eclipse.lsp4j.services.LanguageServer;

/**
 * Keeps the protocol's lifecycle, and lets through only the messages that the server's own class
 * handles. It knows those by their parameter, whose type differs for each message. The server
 * inherits a handler for every other one, which would need Xtext's builder.
 */
public final class Lifecycle implements Endpoint {
  static final Gson GSON = new MessageJsonHandler(Map.of()).getGson();

  private enum Stage {
    STARTING,
    RUNNING,
    SHUT_DOWN
  }

  private final Endpoint server;
  private final Map<String, JsonRpcMethod> methods;
  private final CompletableFuture<Integer> exitStatus = new CompletableFuture<>();
  private Stage stage = Stage.STARTING;

  public Lifecycle(LanguageServer server) {
    this.server = ServiceEndpoints.toEndpoint(server);
    Set<Type> handled =
        Stream.of(server.getClass().getMethods())
            .filter(method -> method.getDeclaringClass() == server.getClass())
            .flatMap(method -> Stream.of(method.getParameterTypes()))
            .collect(Collectors.toSet());
    this.methods =
        Maps.filterValues(
            ServiceEndpoints.getSupportedMethods(server.getClass()),
            method -> Stream.of(method.getParameterTypes()).anyMatch(handled::contains));
  }

  public static ResponseErrorException error(ResponseErrorCode code, String message) {
    return new ResponseErrorException(new ResponseError(code, message, null));
  }

  @Override
  public CompletableFuture<?> request(String method, Object json) {
    boolean initializes = method.equals("initialize");
    if (stage == Stage.SHUT_DOWN) {
      throw error(ResponseErrorCode.InvalidRequest, "the server is shut down");
    }
    if (stage == Stage.STARTING && !initializes) {
      throw error(ResponseErrorCode.ServerNotInitialized, "`initialize` must come first");
    }
    if (stage == Stage.RUNNING && initializes) {
      throw error(ResponseErrorCode.InvalidRequest, "`initialize` may come only once");
    }
    if (method.equals("shutdown")) {
      stage = Stage.SHUT_DOWN;
      return CompletableFuture.completedFuture(null);
    }
    if (!methods.containsKey(method) || methods.get(method).isNotification()) {
      throw error(ResponseErrorCode.MethodNotFound, "loopc does not answer `" + method + "`");
    }
    CompletableFuture<?> answer = answer(method, params(method, json));
    if (initializes && !answer.isCompletedExceptionally()) {
      stage = Stage.RUNNING;
    }
    return answer;
  }

  @Override
  public void notify(String method, Object json) {
    if (method.equals("exit")) {
      exit();
    } else if (stage == Stage.RUNNING
        && methods.containsKey(method)
        && methods.get(method).isNotification()) {
      server.notify(method, params(method, json));
    }
  }

  public void exit() {
    exitStatus.complete(stage == Stage.SHUT_DOWN ? 0 : 1);
  }

  public int awaitExit() {
    return exitStatus.join();
  }

  private Object params(String method, Object json) {
    Type type = methods.get(method).getParameterTypes()[0];
    try {
      return GSON.fromJson(json instanceof JsonElement given ? given : new JsonObject(), type);
    } catch (JsonParseException | IllegalArgumentException malformed) {
      String reason = Throwables.getRootCause(malformed).getMessage();
      throw error(ResponseErrorCode.InvalidParams, "the parameters are malformed: " + reason);
    }
  }

  /**
   * Editors leave out fields that the protocol requires. So the parameters are validated only after
   * a handler has failed on a null.
   */
  private CompletableFuture<?> answer(String method, Object params) {
    return CompletableFuture.completedFuture(params)
        .thenCompose(given -> server.request(method, given))
        .exceptionallyCompose(
            failure ->
                CompletableFuture.failedFuture(
                    failure.getCause() instanceof NullPointerException
                            && !new ReflectiveMessageValidator().isValid(params)
                        ? error(ResponseErrorCode.InvalidParams, "a required parameter is missing")
                        : failure));
  }
}
