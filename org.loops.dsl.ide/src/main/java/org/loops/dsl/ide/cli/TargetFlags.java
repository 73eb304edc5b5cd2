package org.loops.dsl.ide.cli;

import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.loops.dsl.ir.Type;
import org.loops.dsl.x86.emit.Emission;
import org.loops.dsl.x86.emit.Platform;
import org.loops.dsl.x86.emit.Syntax;
import org.loops.dsl.x86.emit.Zeroization;
import org.loops.dsl.x86.isa.CallingConvention;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that shape the assembly file. */
final class TargetFlags {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "-g", description = "Add source positions, for debuggers.")
  boolean debug;

  @Option(names = "-arch", hidden = true)
  String architecture = "x86-64";

  @Option(names = "-system", paramLabel = "OS", description = "linux (default) or macosx.")
  String system = "linux";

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

  private Syntax syntax = Syntax.ATT;

  @Option(names = "-intel", description = "Write Intel syntax (default: -ATT).")
  void intel(boolean given) {
    syntax = given ? Syntax.INTEL : Syntax.ATT;
  }

  @Option(names = "-ATT", hidden = true)
  void att(boolean given) {
    intel(!given);
  }

  Emission.Options options(boolean optimise) {
    Choice.of(command, "-arch", architecture, Map.of("x86-64", architecture));
    return new Emission.Options(
        syntax,
        Choice.of(
            command, "-system", system, Map.of("linux", Platform.LINUX, "macosx", Platform.MACOS)),
        Choice.of(
            command,
            "-call-conv",
            convention,
            Map.of("linux", CallingConvention.SYSTEM_V, "windows", CallingConvention.WINDOWS)),
        debug,
        /* alignLoops= */ optimise,
        new Zeroization(
            zeroing.map(
                word ->
                    Choice.of(
                        command, "-stack-zero", word, Choice.among(Zeroization.Strategy.values()))),
            zeroingSize.map(this::bits).orElse(OptionalInt.empty())));
  }

  private OptionalInt bits(String type) {
    Type.Word[] words =
        IntStream.of(8, 16, 32, 64, 128, 256).mapToObj(Type.Word::of).toArray(Type.Word[]::new);
    return OptionalInt.of(Choice.of(command, "-stack-zero-size", type, Choice.among(words)).bits());
  }
}
