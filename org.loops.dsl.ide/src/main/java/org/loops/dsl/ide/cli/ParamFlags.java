package org.loops.dsl.ide.cli;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code -D}, which overrides params. */
@Command(preprocessor = ParamFlags.Attached.class)
final class ParamFlags {
  /** Build systems write {@code -DNAME=VALUE} in one word, as for a C compiler. */
  static final class Attached implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's signature.
    public boolean preprocess(
        Stack<String> arguments, CommandSpec command, ArgSpec none, Map<String, Object> info) {
      arguments.replaceAll(each -> each.replaceFirst("^-D(?=\\w)", "-D="));
      return false;
    }
  }

  @Option(names = "-D", paramLabel = "NAME=VALUE", description = "Override the value of a param.")
  Map<String, String> values = new LinkedHashMap<>();
}
