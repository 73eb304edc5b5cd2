package org.loops.dsl.ide.cli;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    for (String entry : environment.getOrDefault("JASMINPATH", "").split(File.pathSeparator, -1)) {
      if (!entry.isEmpty()) {
        bind(entry, "each entry of JASMINPATH", directories);
      }
    }
    given.forEach(entry -> bind(entry, "the value of -I", directories));
    return Map.copyOf(directories);
  }

  private void bind(String entry, String origin, Map<String, Path> directories) {
    Matcher binding = BINDING.matcher(entry);
    if (!binding.matches()) {
      throw new ParameterException(
          command.commandLine(), origin + " must be NAME=DIR, but found `" + entry + "`");
    }
    directories.put(binding.group(1), Path.of(binding.group(2)));
  }
}
