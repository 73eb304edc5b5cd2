package org.loops.dsl.ide.eclipse;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.core.runtime.ILog;
import org.eclipse.core.runtime.preferences.InstanceScope;
import org.eclipse.debug.core.DebugPlugin;
import org.eclipse.jface.util.IPropertyChangeListener;
import org.eclipse.ui.preferences.ScopedPreferenceStore;

/** The workspace's preferences, as the server's settings of the same names. */
final class Settings {
  static final String INCLUDE_PATHS = "includePaths";
  static final String COMPILER_FLAGS = "compilerFlags";
  static final String CHECK_SECRETS = "checkSecrets";
  static final String CHECK_SAFETY = "checkSafety";
  static final String VALIDATE = "validate";

  private static final Pattern INCLUDE_PATH =
      Pattern.compile("\\s*([^=\\s]+)\\s*=\\s*(\\S.*?)\\s*");

  private final ScopedPreferenceStore store = newStore();
  private volatile IPropertyChangeListener follower = change -> {};

  static ScopedPreferenceStore newStore() {
    ScopedPreferenceStore store =
        new ScopedPreferenceStore(InstanceScope.INSTANCE, "org.loops.dsl.ide.eclipse");
    store.setDefault(CHECK_SECRETS, "annotated");
    return store;
  }

  static boolean areIncludePaths(String text) {
    return text.lines().allMatch(line -> line.isBlank() || INCLUDE_PATH.matcher(line).matches());
  }

  /** Gives the settings now, and again after each change. */
  void follow(Consumer<Map<String, ?>> server) {
    follower = change -> server.accept(json());
    store.addPropertyChangeListener(follower);
    server.accept(json());
  }

  void unfollow() {
    store.removePropertyChangeListener(follower);
  }

  void saveIncludePath(String library, String directory) {
    Map<String, String> paths = includePaths();
    paths.put(library, directory);
    store.setValue(
        INCLUDE_PATHS,
        paths.entrySet().stream()
            .map(path -> path.getKey() + "=" + path.getValue())
            .collect(joining("\n")));
    try {
      store.save();
    } catch (IOException failure) {
      ILog.of(Settings.class).error("The include path was not saved.", failure);
    }
  }

  private Map<String, ?> json() {
    return Map.of(
        "loopc",
        Map.of(
            INCLUDE_PATHS, includePaths(),
            COMPILER_FLAGS, List.of(DebugPlugin.parseArguments(store.getString(COMPILER_FLAGS))),
            CHECK_SECRETS, store.getString(CHECK_SECRETS),
            CHECK_SAFETY, store.getBoolean(CHECK_SAFETY),
            VALIDATE, store.getBoolean(VALIDATE)));
  }

  private Map<String, String> includePaths() {
    Map<String, String> paths = new LinkedHashMap<>();
    store
        .getString(INCLUDE_PATHS)
        .lines()
        .map(INCLUDE_PATH::matcher)
        .filter(Matcher::matches)
        .forEach(line -> paths.put(line.group(1), line.group(2)));
    return paths;
  }
}
