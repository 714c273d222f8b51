// Files laid out as instruments and their programs export them. The numbers are made up.

import { expect, test } from "vitest";
import { readTable } from "../../src/index.ts";
import { times } from "../support/networks.ts";

const X = times(40, (i) => 400.25 + i / 2);
const Y = times(40, (i) => ((i * 17) % 40) / 16 + 0.0625);
const rows = (line) => X.map((x, i) => line(x, Y[i], i)).join("\n");
const commas = (x, y) => `${x},${y}`;
const tabs = (x, y) => `${x}\t${y}`;
const spaces = (x, y) => `  ${x}   ${y}`;
const german = (x, y) => `${x};${y}`.replaceAll(".", ",");
const clock = (i) => `10:${String(i).padStart(2, "0")}:00`;

const EXPORTS = {
  "an oscilloscope with its settings at the left": [
    rows(
      (x, y, i) =>
        `${["Record Length,2.5e+03", "Sample Interval,4e-06", "Trigger Point,1250", ",", "Source,CH1", "Vertical Units,V"][i] ?? ","},,${x},${y},`,
    ),
  ],
  "an oscilloscope with keys and values": [
    `Model,MSO54\nChannel,CH1\nWaveform Type,ANALOG\nSample Interval,8e-10\nRecord Length,40\nZero Index,20.5\n,\nANALOG_Thumbnail,\nyOffset,0\n\nTIME,CH1\n${rows(commas)}`,
    "TIME,CH1",
  ],
  "an oscilloscope with a row of units": [`x-axis,1\nsecond,Volt\n${rows(commas)}`, "second,Volt"],
  "an oscilloscope with segments": [
    `LECROY,1234,Waveform\nSegments,1,SegmentSize,40\nSegment,TrigTime,TimeSinceSegment1\n#1,01-Jan-2024 10:00:00,0\nTime,Ampl\n${rows(commas)}`,
    "Time,Ampl",
  ],
  "a measurement file with two headers": [
    `LabVIEW Measurement\t\nWriter_Version\t2\nSeparator\tTab\nDate\t2024/01/01\n***End_of_Header***\t\n\t\nChannels\t1\t\nSamples\t40\t\nX0\t0.0E+0\t\nDelta_X\t0.5\t\n***End_of_Header***\t\t\nX_Value\tVoltage\tComment\n${rows(tabs)}`,
    "X_Value,Voltage",
  ],
  "a spectrometer with its method below": [
    `Sample 1,,\nWavelength (nm),Abs,\n${rows((x, y) => `${x},${y},`)}\n\nSample 1,\nCollection Time: 01/01/2024 10:00:00\nOperator Name  :\nStart (nm)  800.0\nStop (nm)  400.0\nScan Rate (nm/min)  600.000\nMethod Log    :\nEnd Method Modifications`,
    "Wavelength (nm),Abs",
  ],
  "a spectrometer with a quoted title": [
    `"scan_1 - RawData"\n"Wavelength nm.","Abs."\n${rows(commas)}`,
    "Wavelength nm.,Abs.",
  ],
  "a spectrometer with keys above and below": [
    `TITLE\tscan\nDATA TYPE\t\nXUNITS\tNANOMETERS\nFIRSTX\t400.25\nLASTX\t419.75\nNPOINTS\t40\nXYDATA\n${rows(tabs)}\n\n##### Extended Information\n[Comments]\nSample name\tblank\n[Measurement Information]\nData points\t40\nBandwidth\t2.0 nm`,
  ],
  "a spectrometer with one value to a line above": [
    `PE UV       SPECTRUM    ASCII       PEDS        1.60\n   -1\nscan.sp\n24/01/01\n10:00:00.00\n400.000000\n1\n#HDR\n-1\n-1\n#GR\nNM\nA\n1.0\n0.0\n40\n#DATA\n${rows(tabs)}`,
  ],
  "a spectrometer with marks around its data": [
    `SpectraSuite Data File\n++++++++++++++++\nDate: Mon Jan 01 10:00:00 2024\nBoxcar Smoothing: 0\n>>>>>Begin Processed Spectral Data<<<<<\n${rows(tabs)}\n>>>>>End Processed Spectral Data<<<<<`,
  ],
  "a spectrometer with brackets": [
    `#Thorlabs FTS\n[SpectrumHeader]\n#Date;20240101\n#XAxisUnit;nm_air\n[Data]\n${rows((x, y) => `${x};${y}`)}\n[EndOfFile]`,
  ],
  "one JCAMP block": [`##TITLE= sample\n##NPOINTS= 40\n##XYPOINTS= (XY..XY)\n${rows((x, y) => `${x}, ${y}`)}\n##END=`],
  "a Raman file with commented settings": [`#Acq. time (s)=\t10\n#Accumulations=\t2\n#Range=\tOff\n${rows(tabs)}`],
  "a Raman file with commented names": [`#Wave\t\t#Intensity\n${rows(tabs)}`],
  "a potentiostat with a leading tab": [
    `EXPLAIN\nTAG\tCV\nVINIT\tPOTEN\t0.0\tF\tInitial E (V)\nSCANRATE\tQUANT\t100\tScan Rate (mV/s)\nCURVE\tTABLE\n\tPt\tT\tVf\tOver\n\t#\ts\tV vs. Ref.\tbits\n${rows((x, y, i) => `\t${i}\t${x}\t${y}\t...........`)}`,
    "T,Vf",
  ],
  "a potentiostat with a blank line under its names": [
    `Jan. 1, 2024   10:00:00\nCyclic Voltammetry\nInit E (V) = 0\nHigh E (V) = 0.5\nSegment = 2\n\nSegment 1:\nEp = 0.25V\n\nPotential/V, Current/A\n\n${rows((x, y) => `${x}, ${y}`)}`,
    "Potential/V,Current/A",
  ],
  "a potentiostat with decimal commas": [
    `EC-Lab ASCII FILE\nNb header lines : 6\n\nEi (V)              0,000\ndE/dt               20,000\nmode\ttime/s\tEwe/V\t\n${rows((x, y) => `2\t${x}\t${y}`.replaceAll(".", ","))}`,
    "time/s,Ewe/V",
  ],
  "a testing machine with results above": [
    `Results Table 1\n,Maximum Load,Modulus\n,(N),(MPa)\n"1","512.5","210.5"\n\n,Time,Extension,Load\n,(s),(mm),(N)\n${rows((x, y, i) => `,"${i / 10}","${x}","${y}"`)}`,
    "Extension,Load",
  ],
  "a testing machine with three rows of names": [
    `"Probe 1";"Probe 1"\n"Dehnung";"Standardkraft"\n"mm";"N"\n${rows(german)}`,
    "Dehnung,Standardkraft",
  ],
  "a logger with events at the end": [
    `"Plot Title: 1234"\n"#","Date Time","Temp","RH","Stopped"\n${rows((x, y, i) => `${i + 1},01/01/24 ${clock(i)},${x},${y},`)}`,
    "Temp,RH",
  ],
  "a weather buoy with commented units": [
    `#YY  MM DD WSPD GST\n#yr  mo dy m/s m/s\n${rows((x, y, i) => `2024 01 ${1 + (i % 28)} ${x} ${y}`)}`,
  ],
  "a network analyser": [
    `! Created 2024-01-01\n! 1-port\n# MHz S DB R 50\n! freq dB angle\n${rows((x, y, i) => `${x} ${y} ${i * 3 - 60}`)}`,
  ],
  "a circuit simulator": [
    `time\tV(out)\n${rows((x, y) => `${x.toExponential(15)}\t${y.toExponential(6)}`)}`,
    "time,V(out)",
  ],
  "a field solver with percent signs": [
    `% Model:  beam.mph\n% Dimension: 1\n% Nodes: 40\n% x   T (K)\n${rows(spaces)}`,
    "x,T (K)",
  ],
  "a molecular dynamics plot": [
    `# Created by gmx energy\n@    title "Energies"\n@    xaxis  label "Time (ps)"\n@TYPE xy\n@ view 0.15, 0.15, 0.75, 0.85\n@ s0 legend "Potential"\n${rows(spaces)}`,
  ],
  "a calorimeter with commented names": [
    `#EXPORTTYPE:;DATA ALL\n#SAMPLE MASS /mg:;10,5\n\n##Temp./C;DSC/(mW/mg)\n${rows(german)}`,
    "Temp./C,DSC/(mW/mg)",
  ],
  "a thermal analyser": [
    `CLOSED\nVERSION\t2.0\nSize\t5.2\tmg\nNsig\t2\nSig1\tTime (min)\nSig2\tWeight (mg)\nStartOfData\n${rows(tabs)}`,
  ],
  "a magnetometer": [
    `[Header]\nTITLE,film\nINFO,1.5,SAMPLE_MASS\nDATATYPE,COMMENT,1\n[Data]\nComment,Field (Oe),Moment (emu)\n${rows((x, y) => `,${x},${y}`)}`,
    "Field (Oe),Moment (emu)",
  ],
  "a diffractometer": [
    `[Measurement conditions]\nAnode material,Cu\nK-Alpha1 wavelength,1.5405980\nScan range,400.25,419.75\nNo. of points,40\n[Scan points]\nAngle,Intensity\n${rows(commas)}`,
    "Angle,Intensity",
  ],
  "a diffractometer with stars": [
    `*RAS_DATA_START\n*MEAS_SCAN_START "400.25"\n*RAS_INT_START\n${rows((x, y) => `${x} ${y} 1.0000`)}\n*RAS_INT_END\n*RAS_DATA_END`,
  ],
  "a chromatograph": [
    `[Header]\nApplication Name\tLab\n\n[LC Chromatogram(Detector A)]\nInterval(msec)\t500\n# of Points\t40\nStart Time(min)\t0.000\nR.Time (min)\tIntensity\n${rows(tabs)}`,
    "R.Time (min),Intensity",
  ],
  "a source meter with a column of status": [
    `Style,Standard\nAppend Mode,1\nCapacity,100000\nCount,40\nIndex,Value,Reading,Unit,Status\n${rows((x, y, i) => `${i + 1},${x},${y},Amp DC,F`)}`,
    "Value,Reading",
  ],
  "a plate reader's kinetic run": [
    `Software Version\t3.11\n\nPlate Number\tPlate 1\n\n600\n\nTime\tT 600\tA1\n${rows((x, y, i) => `${clock(i)}\t${x}\t${y}`)}\n\nResults\n\t1\nA\t0.52\tMax V [600]`,
    "T 600,A1",
  ],
  "a dated series under its station's details": [
    `Station,1234\nElevation,12\ndate,level,flow\n${rows((x, y, i) => `2024-01-${10 + (i % 20)},${x},${y}`)}\n\nSource: the water board,,`,
    "level,flow",
  ],
  "a report with rules": [
    `Calibration run 7\n=================\n   t      load\n ------  ------\n${rows(spaces)}\n ------  ------\n 40 points`,
    "t,load",
  ],
  "a file that ends in two words": [`BEGIN DATA NOW\n${rows(spaces)}\nEND DATA`],
};

test.each(Object.entries(EXPORTS))("%s is read whole", async (_, [text, names]) => {
  const { columns } = await readTable(text);
  const [x, y] = [X, Y].map((wanted) => columns.find(({ values }) => String(values) === String(wanted)));
  expect([x?.fault, y?.fault]).toEqual([null, null]);
  expect(`${x.name},${y.name}`).toBe(names ?? `${x.name},${y.name}`);
});
