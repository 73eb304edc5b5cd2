package org.loops.dsl.driver;

import com.google.common.base.Preconditions;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.backend.emit.ExportSymbols;
import org.loops.dsl.backend.emit.Platform;
import org.loops.dsl.backend.frames.Zeroization;

/**
 * What shapes the assembly file, in the words of the command line.
 *
 * @param system one of {@link #SYSTEMS}
 * @param convention one of the processor's
 * @param stackZero one of {@link #STACK_ZERO}
 * @param march a level with any further features; without it, every instruction is allowed
 * @param symbolPrefix matches {@link #PREFIX}
 */
public record AssemblyOptions(
    Processor processor,
    boolean intel,
    String system,
    String convention,
    boolean debug,
    Optional<String> stackZero,
    OptionalInt stackZeroBits,
    boolean zeroRegisters,
    Optional<String> march,
    String symbolPrefix,
    boolean hidden) {
  public static final List<String> SYSTEMS = List.of("linux", "macosx");
  public static final String HOST_SYSTEM =
      System.getProperty("os.name").startsWith("Mac") ? "macosx" : "linux";
  public static final List<String> STACK_ZERO =
      Stream.of(Zeroization.Strategy.values()).map(String::valueOf).toList();
  public static final Pattern PREFIX = Pattern.compile("|[A-Za-z_]\\w*");

  public static final AssemblyOptions DEFAULT = of(Processor.X86_64);

  public AssemblyOptions {
    Preconditions.checkArgument(
        SYSTEMS.contains(system)
            && processor.backEnd().conventions().containsKey(convention)
            && stackZero.stream().allMatch(STACK_ZERO::contains),
        "no such system, convention or strategy");
    Preconditions.checkArgument(PREFIX.matcher(symbolPrefix).matches(), "no start of a name in C");
  }

  /** The command line's defaults for a processor. */
  public static AssemblyOptions of(Processor processor) {
    return new AssemblyOptions(
        processor,
        false,
        HOST_SYSTEM,
        "linux",
        false,
        Optional.empty(),
        OptionalInt.empty(),
        false,
        Optional.empty(),
        "",
        false);
  }

  /**
   * Throws an {@link IllegalArgumentException} that lists the choices, if there is no such level.
   */
  public FeatureSet features() {
    return processor.backEnd().features(march);
  }

  ExportSymbols symbols() {
    return new ExportSymbols(platform(), symbolPrefix, hidden);
  }

  boolean describesVariables() {
    return debug && platform().isElf();
  }

  Platform platform() {
    return processor.backEnd().platform(system);
  }

  Zeroization zeroization() {
    return new Zeroization(
        stackZero.flatMap(Zeroization.Strategy::named), stackZeroBits, features().vectorBits());
  }
}
