package org.loops.dsl.backend;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.arch.Target;
import org.loops.dsl.backend.emit.AssemblySyntax;
import org.loops.dsl.backend.emit.ForeignTypes;
import org.loops.dsl.backend.emit.Platform;
import org.loops.dsl.backend.frames.FrameCode;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.MachineProgram;

/** All that a target adds to the shared steps from selection to assembly. */
public interface BackEnd {
  /** Where a target's own steps run. The driver has the shared steps between them. */
  enum Phase {
    /** On values, before allocation. */
    AFTER_SELECTION,
    /** On registers. */
    PEEPHOLES,
    BEFORE_FRAMES,
    /** These must leave no pseudo-instruction but {@link Opcode.Compare}. */
    AFTER_FRAMES;

    /** Whether {@code -O0} leaves its steps out. */
    public boolean onlyOptimises() {
      return this == AFTER_SELECTION || this == PEEPHOLES;
    }
  }

  /** One of the target's own steps, under the name that dumps use. */
  record OwnStep(String name, BiFunction<MachineProgram, FeatureSet, MachineProgram> work) {
    public OwnStep(String name, UnaryOperator<MachineProgram> work) {
      this(name, (code, features) -> work.apply(code));
    }
  }

  Target target();

  /** By the names that {@code -call-conv} takes, the default one first. */
  Map<String, Abi> conventions();

  /**
   * What {@code -march} stands for, and without it every feature. Throws an {@link
   * IllegalArgumentException} that lists the choices.
   */
  FeatureSet features(Optional<String> march);

  List<OwnStep> steps(Phase phase);

  WordPatterns patterns(Builder code);

  FrameCode frames(Abi convention);

  BlockLayout blockLayout();

  /** Over how many rows a jump is sure to reach. */
  default int mostJumpedRows() {
    return Integer.MAX_VALUE;
  }

  /** For a system that {@code -system} names. The tools for a microcontroller take ELF on each. */
  default Platform platform(String system) {
    return Platform.LINUX;
  }

  AssemblySyntax syntax(Platform platform, boolean intel);

  /** Reads both syntaxes back. */
  AssemblyListing.Reader reader(Platform platform);

  ForeignTypes foreignTypes(Abi convention);
}
