package org.loops.dsl.ide.cli;

import java.util.List;
import java.util.Optional;
import org.loops.dsl.checks.safety.SafetyChecker;
import org.loops.dsl.checks.safety.SafetyParam;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options of the safety check. */
final class SafetyFlags {
  @Option(names = "-checksafety", description = "Prove the export functions safe.")
  boolean checks;

  @Option(
      names = "-safetyparam",
      paramLabel = "SPEC",
      split = "\\|",
      hideParamSyntax = true,
      converter = Reader.class,
      description = "Name the pointers, as in \"f>out,in;len\".")
  List<SafetyParam> parameters = List.of();

  boolean declaresPointers;

  @Option(names = "--pointers", description = "Check safety, and declare the pointers it finds.")
  void declarePointers(boolean given) {
    declaresPointers = given;
    checks |= given;
  }

  Optional<SafetyChecker.Request> request() {
    return checks ? Optional.of(new SafetyChecker.Request(parameters, false)) : Optional.empty();
  }

  static final class Reader implements ITypeConverter<SafetyParam> {
    @Override
    public SafetyParam convert(String text) {
      return SafetyParam.parse(text)
          .orElseThrow(
              () ->
                  new TypeConversionException(
                      "`%s` does not have the form FUNCTION>POINTERS;LENGTHS".formatted(text)));
    }
  }
}
