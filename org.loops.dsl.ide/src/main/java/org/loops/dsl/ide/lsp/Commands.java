package org.loops.dsl.ide.lsp;

import com.google.gson.Gson;
import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.WorkspaceEdit;
import org.eclipse.lsp4j.jsonrpc.json.MessageJsonHandler;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;

/** The commands that code actions carry, and that the editor sends back to have them done. */
final class Commands {
  /** Takes a workspace edit. It stands in for a code action, in an editor that knows none. */
  static final String APPLY_EDIT = "loopc.applyEdit";

  /** Takes the name after {@code from}, and its directory. */
  static final String SET_INCLUDE_PATH = "loopc.setIncludePath";

  private static final Gson GSON = new MessageJsonHandler(Map.of()).getGson();

  sealed interface Order {}

  record ApplyEdit(WorkspaceEdit edit) implements Order {}

  record SetIncludePath(String library, Path directory) implements Order {}

  private Commands() {}

  static Order read(ExecuteCommandParams params) {
    String command = params.getCommand();
    List<Object> arguments = Objects.requireNonNullElse(params.getArguments(), List.of());
    try {
      return switch (command) {
        case APPLY_EDIT -> new ApplyEdit(argument(arguments, 0, WorkspaceEdit.class));
        case SET_INCLUDE_PATH ->
            new SetIncludePath(
                argument(arguments, 0, String.class),
                Path.of(argument(arguments, 1, String.class)).toAbsolutePath());
        default ->
            throw Gate.error(
                ResponseErrorCode.MethodNotFound, "loopc has no command `" + command + "`");
      };
    } catch (JsonParseException | InvalidPathException malformed) {
      throw Gate.error(ResponseErrorCode.InvalidParams, command + ": " + malformed.getMessage());
    }
  }

  private static <T> T argument(List<Object> arguments, int index, Class<T> type) {
    if (index < arguments.size()
        && arguments.get(index) instanceof JsonElement json
        && !json.isJsonNull()) {
      return GSON.fromJson(json, type);
    }
    throw new JsonParseException("argument " + (index + 1) + " is missing");
  }
}
