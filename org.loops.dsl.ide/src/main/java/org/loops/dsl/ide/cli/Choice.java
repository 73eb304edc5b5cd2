package org.loops.dsl.ide.cli;

import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;

/** Reads the value of an option that takes one of a few words. */
final class Choice {
  private Choice() {}

  static <T> T of(CommandSpec command, String option, String word, Map<String, T> choices) {
    if (!choices.containsKey(word)) {
      String known = String.join(", ", new TreeSet<>(choices.keySet()));
      throw new ParameterException(
          command.commandLine(),
          "`" + option + " " + word + "` is not supported; the choices are: " + known);
    }
    return choices.get(word);
  }

  /** The values under the words that {@code toString} gives them. */
  static <T> Map<String, T> among(T[] values) {
    return Stream.of(values).collect(Collectors.toMap(Object::toString, value -> value));
  }
}
