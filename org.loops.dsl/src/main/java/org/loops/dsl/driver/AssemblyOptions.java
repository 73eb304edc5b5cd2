package org.loops.dsl.driver;

import com.google.common.base.Preconditions;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.loops.dsl.Options;
import org.loops.dsl.machine.Zeroization;
import org.loops.dsl.x86.emit.Emission;
import org.loops.dsl.x86.emit.Platform;
import org.loops.dsl.x86.emit.Syntax;
import org.loops.dsl.x86.isa.CallingConvention;

/**
 * What shapes the assembly file, in the words of the command line. It makes the target's part of
 * {@link Options}, so that a caller need not name the target's own types.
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
  public static final String HOST_SYSTEM = Platform.ofHost() == Platform.MACOS ? "macosx" : "linux";
  public static final List<String> CONVENTIONS = List.of("linux", "windows");
  public static final List<String> STACK_ZERO =
      Stream.of(Zeroization.Strategy.values()).map(String::valueOf).toList();

  public static final AssemblyOptions DEFAULT =
      new AssemblyOptions(
          false, HOST_SYSTEM, "linux", false, Optional.empty(), OptionalInt.empty());

  static AssemblyOptions of(AssemblyOptions same) {
    return same;
  }

  public static AssemblyOptions of(Emission.Options old) {
    return new AssemblyOptions(
        old.syntax() == Syntax.INTEL,
        old.platform() == Platform.MACOS ? "macosx" : "linux",
        old.convention() == CallingConvention.WINDOWS ? "windows" : "linux",
        old.debug(),
        old.zeroization().strategy().map(String::valueOf),
        old.zeroization().bits());
  }

  public AssemblyOptions {
    Preconditions.checkArgument(
        SYSTEMS.contains(system)
            && CONVENTIONS.contains(convention)
            && stackZero.stream().allMatch(STACK_ZERO::contains),
        "no such system, convention or strategy");
  }

  public Emission.Options forTarget(boolean alignLoops) {
    return new Emission.Options(
        intel ? Syntax.INTEL : Syntax.ATT,
        system.equals("macosx") ? Platform.MACOS : Platform.LINUX,
        convention.equals("windows") ? CallingConvention.WINDOWS : CallingConvention.SYSTEM_V,
        debug,
        alignLoops,
        new Zeroization(stackZero.flatMap(Zeroization.Strategy::named), stackZeroBits));
  }
}
