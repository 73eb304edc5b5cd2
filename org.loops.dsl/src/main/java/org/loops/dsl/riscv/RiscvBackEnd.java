package org.loops.dsl.riscv;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.arch.Target;
import org.loops.dsl.backend.BackEnd;
import org.loops.dsl.backend.BlockLayout;
import org.loops.dsl.backend.emit.AssemblySyntax;
import org.loops.dsl.backend.emit.ForeignTypes;
import org.loops.dsl.backend.emit.Platform;
import org.loops.dsl.backend.emit.ScalarForeignTypes;
import org.loops.dsl.backend.frames.FrameCode;
import org.loops.dsl.backend.select.Builder;
import org.loops.dsl.backend.select.WordPatterns;
import org.loops.dsl.machine.AssemblyListing;
import org.loops.dsl.machine.read.ListingReader;
import org.loops.dsl.riscv.emit.RiscvSyntax;
import org.loops.dsl.riscv.finish.RiscvFinish;
import org.loops.dsl.riscv.finish.RiscvFrames;
import org.loops.dsl.riscv.isa.Ilp32;
import org.loops.dsl.riscv.isa.Riscv;
import org.loops.dsl.riscv.isa.RiscvFeature;
import org.loops.dsl.riscv.isa.RiscvRows;
import org.loops.dsl.riscv.read.RiscvDialect;
import org.loops.dsl.riscv.select.RiscvWords;

/** The steps, the patterns, the frames and the syntax of RV32IM. */
public final class RiscvBackEnd implements BackEnd {
  @Override
  public Target target() {
    return Riscv.TARGET;
  }

  @Override
  public Map<String, Abi> conventions() {
    return Map.of("linux", Ilp32.CONVENTION);
  }

  @Override
  public FeatureSet features(Optional<String> march) {
    return RiscvFeature.ALL.only(march);
  }

  @Override
  public List<OwnStep> steps(Phase phase) {
    return switch (phase) {
      case AFTER_SELECTION, PEEPHOLES -> List.of();
      case BEFORE_FRAMES -> List.of(new OwnStep("results", RiscvFinish::extendResults));
      case AFTER_FRAMES -> List.of(new OwnStep("pseudo-instructions", RiscvFinish::expand));
    };
  }

  @Override
  public WordPatterns patterns(Builder code) {
    return new RiscvWords(code);
  }

  @Override
  public FrameCode frames(Abi convention) {
    return new RiscvFrames();
  }

  @Override
  public BlockLayout blockLayout() {
    return new BlockLayout(RiscvRows.JUMP, RiscvRows.BRANCH, 1);
  }

  /** A jump reaches 1 MiB, and a row takes at most 8 bytes. */
  @Override
  public int mostJumpedRows() {
    return 125_000;
  }

  @Override
  public AssemblySyntax syntax(Platform platform, boolean intel) {
    return new RiscvSyntax();
  }

  @Override
  public AssemblyListing.Reader reader(Platform platform) {
    return new ListingReader(RiscvDialect::new, platform.isElf());
  }

  @Override
  public ForeignTypes foreignTypes(Abi convention) {
    return new ScalarForeignTypes(/* returnsPairs= */ true);
  }
}
