package org.loops.dsl.ide.cli;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.loops.dsl.driver.AssemblyOptions;
import org.loops.dsl.driver.Processor;
import org.loops.dsl.ir.Type;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that shape the assembly file. */
final class TargetFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "-g", description = "Add source lines and variables, for debuggers.")
  boolean debug;

  @Mixin ArchFlag arch = new ArchFlag();

  @Option(
      names = "-system",
      paramLabel = "OS",
      description = "linux or macosx (default: this system).")
  String system = AssemblyOptions.HOST_SYSTEM;

  @Option(names = "-call-conv", paramLabel = "ABI", description = "linux (default) or windows.")
  String convention = "linux";

  @Option(
      names = "-stack-zero",
      paramLabel = "HOW",
      description = "Clear the used stack: loop, loopSCT or unrolled.")
  Optional<String> zeroing = Optional.empty();

  @Option(
      names = "-stack-zero-size",
      paramLabel = "TYPE",
      description = "Clear it in words of u8 to u256.")
  Optional<String> zeroingSize = Optional.empty();

  @Option(names = "-zero-registers", description = "Clear the scratch registers on return.")
  boolean zeroRegisters;

  @Option(
      names = "-march",
      paramLabel = "LEVEL",
      description = "x86-64, x86-64-v2 or x86-64-v3; may add +aes etc.")
  Optional<String> march = Optional.empty();

  @Option(
      names = "--symbol-prefix",
      paramLabel = "TEXT",
      description = "Put this before each exported name.")
  String symbolPrefix = "";

  @Option(
      names = "-fvisibility",
      paramLabel = "KIND",
      description = "default, or hidden outside a shared library.")
  String visibility = "default";

  private boolean intel;

  @Option(names = "-intel", description = "Write Intel syntax (default: -ATT).")
  void intel(boolean given) {
    intel = given;
  }

  @Option(names = "-ATT", hidden = true)
  void att(boolean given) {
    intel(!given);
  }

  AssemblyOptions options() {
    Processor processor = arch.processor(command);
    try {
      processor.backEnd().features(march);
    } catch (IllegalArgumentException unknown) {
      throw usage(
          "`-march=%s` is not supported; %s".formatted(march.orElseThrow(), unknown.getMessage()));
    }
    if (!AssemblyOptions.PREFIX.matcher(symbolPrefix).matches()) {
      throw usage("`--symbol-prefix=%s` is not the start of a name in C".formatted(symbolPrefix));
    }
    return new AssemblyOptions(
        processor,
        intel,
        oneOf("-system", system, AssemblyOptions.SYSTEMS),
        oneOf("-call-conv", convention, List.copyOf(processor.backEnd().conventions().keySet())),
        debug,
        zeroing.map(word -> oneOf("-stack-zero", word, AssemblyOptions.STACK_ZERO)),
        zeroingSize.map(this::bits).orElse(OptionalInt.empty()),
        zeroRegisters,
        march,
        symbolPrefix,
        oneOf("-fvisibility", visibility, List.of("default", "hidden")).equals("hidden"));
  }

  private ParameterException usage(String message) {
    return new ParameterException(command.commandLine(), message);
  }

  private String oneOf(String option, String word, List<String> words) {
    return Choice.of(command, option, word, Choice.among(words.toArray(String[]::new)));
  }

  private OptionalInt bits(String type) {
    Type.Word[] words =
        IntStream.of(8, 16, 32, 64, 128, 256).mapToObj(Type.Word::of).toArray(Type.Word[]::new);
    return OptionalInt.of(Choice.of(command, "-stack-zero-size", type, Choice.among(words)).bits());
  }
}
