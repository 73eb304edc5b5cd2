package org.loops.dsl.ide.lsp.protocol;

import com.google.gson.JsonElement;
import com.google.gson.JsonParseException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.eclipse.lsp4j.ExecuteCommandParams;
import org.eclipse.lsp4j.jsonrpc.messages.ResponseErrorCode;

/**
 * The commands that code actions and lenses carry, and that the editor sends back to have them
 * done.
 */
public final class Commands {
  /** Takes a workspace edit. It stands in for a code action, in an editor that knows none. */
  public static final String APPLY_EDIT = "loopc.applyEdit";

  /** Takes the name after {@code from}, and its directory. */
  public static final String SET_INCLUDE_PATH = "loopc.setIncludePath";

  /** Takes the URI of a file, and a position in one of its tests. */
  public static final String RUN_TEST = "loopc.runTest";

  private Commands() {}

  public static <T> T argument(ExecuteCommandParams params, int index, Class<T> type) {
    List<Object> arguments = Objects.requireNonNullElse(params.getArguments(), List.of());
    if (index >= arguments.size()
        || !(arguments.get(index) instanceof JsonElement json)
        || json.isJsonNull()) {
      throw malformed(params, "argument " + (index + 1) + " is missing");
    }
    try {
      return Lifecycle.GSON.fromJson(json, type);
    } catch (JsonParseException mistake) {
      throw malformed(params, mistake.getMessage());
    }
  }

  public static Path path(ExecuteCommandParams params, int index) {
    try {
      return Path.of(argument(params, index, String.class)).toAbsolutePath();
    } catch (InvalidPathException mistake) {
      throw malformed(params, mistake.getMessage());
    }
  }

  private static RuntimeException malformed(ExecuteCommandParams params, String why) {
    return Lifecycle.error(ResponseErrorCode.InvalidParams, params.getCommand() + ": " + why);
  }
}
