package dev.wavesmith.cli.commands.run;

import dev.wavesmith.cli.frame.CommandException;
import dev.wavesmith.emulator.Dimensions;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the values of {@code --workgroup}. */
final class WorkgroupChoice {
    private static final int MOST = 1 << 20;

    private WorkgroupChoice() {}

    static List<Dimensions> parse(List<String> texts) {
        List<Dimensions> positions = new ArrayList<>();
        for (String text : texts) {
            String[] axes = text.split(",", -1);
            long[] first = new long[3];
            long[] count = {1, 1, 1};
            for (int axis = 0; axis < axes.length; axis++) {
                Matcher range =
                        Pattern.compile("(\\d{1,10})(?:\\.\\.(\\d{1,10}))?").matcher(axes[axis]);
                if (axis == 3 || !range.matches()) {
                    throw new CommandException(
                            "--workgroup takes one to three numbers or ranges, as in 3,0..2, not '" + text + "'");
                }
                first[axis] = Long.parseLong(range.group(1));
                count[axis] = range.group(2) == null ? 1 : Long.parseLong(range.group(2)) - first[axis];
                if (count[axis] < 1) {
                    throw new CommandException("the range " + axes[axis] + " is empty, as it leaves out its end");
                }
            }
            if ((double) count[0] * (double) count[1] * (double) count[2] > MOST - positions.size()) {
                throw new CommandException("--workgroup can choose at most " + MOST + " workgroups");
            }
            Dimensions box = new Dimensions(count[0], count[1], count[2]);
            for (long i = 0; i < box.volume(); i++) {
                Dimensions step = box.position(i);
                positions.add(new Dimensions(first[0] + step.x(), first[1] + step.y(), first[2] + step.z()));
            }
        }
        return positions;
    }
}
