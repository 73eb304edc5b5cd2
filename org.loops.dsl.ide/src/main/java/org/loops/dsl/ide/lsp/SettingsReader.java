package org.loops.dsl.ide.lsp;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.loops.dsl.Options;
import org.loops.dsl.ide.lsp.workspace.SecretsView;
import org.loops.dsl.ide.lsp.workspace.Settings;

/**
 * Reads the section {@code loopc} of the editor's settings. A bad setting is named once and keeps
 * its last value, and the others take effect.
 */
final class SettingsReader {
  /** Only the VS Code extension reads {@code javaHome} and {@code trace}. */
  private static final Set<String> KEYS =
      Set.of(
          "checkSafety",
          "checkSecrets",
          "compilerFlags",
          "includePaths",
          "inlayHints",
          "javaHome",
          "trace",
          "validate");

  private final Function<List<String>, Options> flags;
  private final Consumer<String> complain;
  private Set<String> complaints = Set.of();

  SettingsReader(Function<List<String>, Options> flags, Consumer<String> complain) {
    this.flags = flags;
    this.complain = complain;
  }

  /**
   * A relative path starts at the first of the workspace folders. Without the section, nothing
   * changes.
   */
  Settings read(Object json, Settings old, List<Path> roots) {
    if (!(json instanceof JsonObject all && all.has("loopc"))) {
      return old;
    }
    Set<String> known = complaints;
    complaints = new LinkedHashSet<>();
    Settings settings =
        entries("loopc", all.get("loopc"))
            .map(section -> settings(section, old, roots))
            .orElse(old);
    complaints.stream().filter(each -> !known.contains(each)).forEach(complain);
    return settings;
  }

  private Settings settings(Map<String, JsonElement> section, Settings old, List<Path> roots) {
    refuseOthers("loopc", section, KEYS);
    return new Settings(
        withProofs(
            words(section.get("compilerFlags"), roots).flatMap(this::options),
            section,
            old.compiler()),
        entries("loopc.includePaths", section.get("includePaths"))
            .map(paths -> includePaths(paths, old, roots))
            .orElse(old.includePaths()),
        entries("loopc.inlayHints", section.get("inlayHints"))
            .map(hints -> hints(hints, old))
            .orElse(old.hints()),
        coverage(section.get("checkSecrets")).orElse(old.secrets()));
  }

  private Optional<SecretsView.Coverage> coverage(JsonElement value) {
    if (isUnset(value)) {
      return Optional.of(SecretsView.Coverage.ANNOTATED);
    }
    return Stream.of(SecretsView.Coverage.values())
        .filter(each -> value.equals(new JsonPrimitive(each.toString())))
        .findFirst()
        .or(() -> malformed("loopc.checkSecrets", "\"annotated\", \"all\" or \"off\"", value));
  }

  /** Each proof is off unless its setting or its option among the flags asks for it. */
  private Options withProofs(
      Optional<Options> flagged, Map<String, JsonElement> section, Options old) {
    Options options =
        flagged.orElseGet(
            () -> old.toBuilder().safety(Optional.empty()).validation(Optional.empty()).build());
    Options.Builder wanted = options.toBuilder();
    if (isAsked("checkSafety", section, old.safety().isPresent())) {
      wanted.checkSafety();
    }
    if (isAsked("validate", section, old.validation().isPresent())
        && options.validation().isEmpty()) {
      wanted.validate();
    }
    return wanted.build();
  }

  private boolean isAsked(String key, Map<String, JsonElement> section, boolean before) {
    return !isUnset(section.get(key)) && isOn("loopc." + key, section.get(key)).orElse(before);
  }

  private Optional<List<String>> words(JsonElement value, List<Path> roots) {
    if (isUnset(value)) {
      return Optional.of(List.of());
    }
    if (value instanceof JsonArray items
        && items.asList().stream().allMatch(SettingsReader::isString)) {
      return Optional.of(items.asList().stream().map(item -> expanded(item, roots)).toList());
    }
    return malformed("loopc.compilerFlags", "a list of strings", value);
  }

  private Optional<Options> options(List<String> words) {
    try {
      return Optional.of(flags.apply(words));
    } catch (IllegalArgumentException mistake) {
      complaints.add("The setting loopc.compilerFlags is ignored: " + mistake.getMessage());
      return Optional.empty();
    }
  }

  private Map<String, Path> includePaths(
      Map<String, JsonElement> paths, Settings old, List<Path> roots) {
    Map<String, Path> directories = new HashMap<>();
    paths.forEach(
        (name, value) ->
            directory("loopc.includePaths." + name, value, roots)
                .or(() -> Optional.ofNullable(old.includePaths().get(name)))
                .ifPresent(directory -> directories.put(name, directory)));
    return directories;
  }

  /** A missing directory is accepted with a complaint, since a checkout may yet make it. */
  private Optional<Path> directory(String setting, JsonElement value, List<Path> roots) {
    if (!isString(value)) {
      return malformed(setting, "a string", value);
    }
    try {
      Path directory = base(roots).resolve(expanded(value, roots)).normalize();
      if (!Files.isDirectory(directory)) {
        complaints.add("The setting %s names no directory: %s".formatted(setting, directory));
      }
      return Optional.of(directory);
    } catch (InvalidPathException invalid) {
      return malformed(setting, "a path", value);
    }
  }

  /** Editors leave their variables to the server. The second form names one of several folders. */
  private static String expanded(JsonElement string, List<Path> roots) {
    String text = string.getAsString().replace("${workspaceFolder}", base(roots).toString());
    for (Path root : roots) {
      text = text.replace("${workspaceFolder:%s}".formatted(root.getFileName()), root.toString());
    }
    return text;
  }

  private static Path base(List<Path> roots) {
    return roots.stream().findFirst().orElse(Path.of("").toAbsolutePath());
  }

  private Set<Settings.Hint> hints(Map<String, JsonElement> switches, Settings old) {
    List<String> keys = Stream.of(Settings.Hint.values()).map(kind -> kind.setting).toList();
    refuseOthers("loopc.inlayHints", switches, Set.copyOf(keys));
    Set<Settings.Hint> shown = EnumSet.allOf(Settings.Hint.class);
    shown.removeIf(
        kind ->
            !isOn("loopc.inlayHints." + kind.setting, switches.get(kind.setting))
                .orElse(old.hints().contains(kind)));
    return shown;
  }

  private Optional<Boolean> isOn(String setting, JsonElement value) {
    if (isUnset(value)) {
      return Optional.of(true);
    }
    return value instanceof JsonPrimitive primitive && primitive.isBoolean()
        ? Optional.of(value.getAsBoolean())
        : malformed(setting, "true or false", value);
  }

  private Optional<Map<String, JsonElement>> entries(String setting, JsonElement value) {
    if (isUnset(value)) {
      return Optional.of(Map.of());
    }
    return value instanceof JsonObject object
        ? Optional.of(object.asMap())
        : malformed(setting, "an object", value);
  }

  private void refuseOthers(String setting, Map<String, JsonElement> entries, Set<String> keys) {
    entries.keySet().stream()
        .filter(key -> !keys.contains(key))
        .forEach(key -> complaints.add("There is no setting %s.%s.".formatted(setting, key)));
  }

  private <T> Optional<T> malformed(String setting, String expected, JsonElement found) {
    complaints.add(
        "The setting %s is malformed, and is ignored: expected %s, but found %s."
            .formatted(setting, expected, found));
    return Optional.empty();
  }

  /** Lua, and so Neovim, cannot tell an empty object from an empty list. */
  private static boolean isUnset(JsonElement value) {
    return value == null
        || value.isJsonNull()
        || value.equals(new JsonArray())
        || value.equals(new JsonObject());
  }

  private static boolean isString(JsonElement value) {
    return value instanceof JsonPrimitive primitive && primitive.isString();
  }
}
