package org.loops.dsl.ide.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Where {@code from NAME require} looks: {@code JASMINPATH}, and {@code -I}, which wins. */
final class Libraries {
  private static final Pattern BINDING = Pattern.compile("([^=:]+)[=:](.+)", Pattern.DOTALL);

  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(
      names = "-I",
      paramLabel = "NAME=DIR",
      description = "Look in DIR for `from NAME require`.")
  List<String> given = new ArrayList<>();

  Map<String, Path> directories(Map<String, String> environment) {
    Map<String, Path> directories = new HashMap<>();
    entries(environment)
        .filter(BINDING.asMatchPredicate())
        .forEach(entry -> bind(entry, directories));
    given.forEach(entry -> bind(entry, directories));
    return Map.copyOf(directories);
  }

  /** An ill-formed entry of JASMINPATH is only a warning, since the program may not need it. */
  static List<String> warnings(Map<String, String> environment) {
    return entries(environment)
        .filter(BINDING.asMatchPredicate().negate())
        .map(
            entry -> "the entry `" + entry + "` of JASMINPATH is ignored, since it is not NAME=DIR")
        .toList();
  }

  private static Stream<String> entries(Map<String, String> environment) {
    return Stream.of(environment.getOrDefault("JASMINPATH", "").split(File.pathSeparator, -1))
        .filter(entry -> !entry.isEmpty());
  }

  private void bind(String entry, Map<String, Path> directories) {
    Matcher binding = BINDING.matcher(entry);
    if (!binding.matches()) {
      throw new ParameterException(
          command.commandLine(), "the value of -I must be NAME=DIR, but found `" + entry + "`");
    }
    directories.put(binding.group(1), Path.of(binding.group(2)));
  }
}
