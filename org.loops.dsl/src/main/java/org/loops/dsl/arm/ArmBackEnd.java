package org.loops.dsl.arm;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.loops.dsl.arch.Abi;
import org.loops.dsl.arch.FeatureSet;
import org.loops.dsl.arch.Target;
import org.loops.dsl.arm.emit.ArmSyntax;
import org.loops.dsl.arm.finish.ArmFinish;
import org.loops.dsl.arm.finish.ArmFrames;
import org.loops.dsl.arm.finish.Bursts;
import org.loops.dsl.arm.finish.ShortEncodings;
import org.loops.dsl.arm.isa.Aapcs;
import org.loops.dsl.arm.isa.Arm;
import org.loops.dsl.arm.isa.ArmFeature;
import org.loops.dsl.arm.isa.ArmRows;
import org.loops.dsl.arm.read.ArmDialect;
import org.loops.dsl.arm.select.ArmWords;
import org.loops.dsl.arm.select.Fusion;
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

/** The steps, the patterns, the frames and the syntax of the Cortex-M4. */
public final class ArmBackEnd implements BackEnd {
  /** A branch reaches 1 MiB, and a row takes at most 10 bytes, or 32 with its alignment. */
  private static final int MOST_NEAR_ROWS = (1 << 20) / 42;

  @Override
  public Target target() {
    return Arm.TARGET;
  }

  @Override
  public Map<String, Abi> conventions() {
    return Map.of("linux", Aapcs.CONVENTION);
  }

  @Override
  public FeatureSet features(Optional<String> march) {
    return ArmFeature.ALL.only(march);
  }

  @Override
  public List<OwnStep> steps(Phase phase) {
    return switch (phase) {
      case AFTER_SELECTION -> List.of(new OwnStep("forwarding", Fusion::run));
      case PEEPHOLES ->
          List.of(new OwnStep("peepholes", code -> ShortEncodings.run(Bursts.run(code))));
      case BEFORE_FRAMES -> List.of(new OwnStep("results", ArmFinish::extendResults));
      case AFTER_FRAMES -> List.of(new OwnStep("pseudo-instructions", ArmFinish::expand));
    };
  }

  @Override
  public WordPatterns patterns(Builder code) {
    return new ArmWords(code);
  }

  @Override
  public FrameCode frames(Abi convention) {
    return new ArmFrames();
  }

  @Override
  public BlockLayout blockLayout() {
    return new BlockLayout(ArmRows.JUMP, ArmRows.BRANCH, 1, ArmRows.FAR_BRANCH, MOST_NEAR_ROWS);
  }

  /** A jump reaches 16 MiB. */
  @Override
  public int mostJumpedRows() {
    return 1_500_000;
  }

  @Override
  public AssemblySyntax syntax(Platform platform, boolean intel) {
    return new ArmSyntax();
  }

  @Override
  public AssemblyListing.Reader reader(Platform platform) {
    return new ListingReader(ArmDialect::new, platform.isElf());
  }

  @Override
  public ForeignTypes foreignTypes(Abi convention) {
    return new ScalarForeignTypes(/* returnsPairs= */ false);
  }
}
