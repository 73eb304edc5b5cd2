package org.loops.dsl.driver;

import com.google.common.base.Preconditions;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.loops.dsl.backend.emit.Platform;
import org.loops.dsl.backend.frames.Zeroization;

/**
 * What shapes the assembly file, in the words of the command line.
 *
 * @param system one of {@link #SYSTEMS}
 * @param convention one of {@link #CONVENTIONS}
 * @param stackZero one of {@link #STACK_ZERO}
 */
public record AssemblyOptions(
    boolean intel,
    String system,
    String convention,
    boolean debug,
    Optional<String> stackZero,
    OptionalInt stackZeroBits) {
  public static final List<String> SYSTEMS = List.of("linux", "macosx");
  public static final String HOST_SYSTEM =
      System.getProperty("os.name").startsWith("Mac") ? "macosx" : "linux";
  public static final List<String> CONVENTIONS =
      List.copyOf(Processor.DEFAULT.backEnd().conventions().keySet());
  public static final List<String> STACK_ZERO =
      Stream.of(Zeroization.Strategy.values()).map(String::valueOf).toList();

  public static final AssemblyOptions DEFAULT =
      new AssemblyOptions(
          false, HOST_SYSTEM, CONVENTIONS.get(0), false, Optional.empty(), OptionalInt.empty());

  public AssemblyOptions {
    Preconditions.checkArgument(
        SYSTEMS.contains(system)
            && CONVENTIONS.contains(convention)
            && stackZero.stream().allMatch(STACK_ZERO::contains),
        "no such system, convention or strategy");
  }

  Platform platform() {
    return system.equals("macosx") ? Platform.MACOS : Platform.LINUX;
  }

  Zeroization zeroization() {
    return new Zeroization(stackZero.flatMap(Zeroization.Strategy::named), stackZeroBits);
  }
}
