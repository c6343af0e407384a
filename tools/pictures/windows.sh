#!/usr/bin/env bash
# Photographs the app and the plugin on a virtual screen, with EmoDB sentences played into a virtual microphone.
# `cargo xtask screenshots` runs it: VOICEMAP_DATA=... windows.sh APP VST3_BUNDLE [app] [ardour]
# LINGER_S keeps Ardour open for that long afterwards, to try things by hand.
set -euo pipefail
app=$(realpath "$1") bundle=$(realpath "$2") images=$(realpath "$(dirname "$0")/../../docs/images")
shift 2
emodb=$(realpath "$VOICEMAP_DATA/emotion/emodb")
cd "$(mktemp -d)"
work=$PWD
trap 'set +e; kill $(jobs -p) 2>/dev/null; sleep 2; kill -KILL $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
export HOME=$PWD XDG_RUNTIME_DIR=$PWD XDG_CONFIG_HOME=$PWD/.config VOICEMAP_HOME=$PWD PULSE_SERVER=unix:$PWD/socket
export DBUS_SESSION_BUS_ADDRESS=disabled: DBUS_SYSTEM_BUS_ADDRESS=disabled: JACK_DEFAULT_SERVER=voicemap-$$
unset WAYLAND_DISPLAY

Xvfb -displayfd 3 -screen 0 1500x940x24 -nolisten tcp 3>display 2>/dev/null &
sleep 2
DISPLAY=:$(cat display)
export DISPLAY
openbox 2>/dev/null &

# Three sentences by one actress, in a quiet room.
sox -n -r 16000 -c 1 pause.wav trim 0 0.6
sox pause.wav "$emodb/16b01Fa.flac" pause.wav "$emodb/16b02Wb.flac" pause.wav "$emodb/16b02Lb.flac" -r 48000 voice.wav gain -9 pad 0 9
sox -n -r 48000 -c 1 hiss.wav synth "$(soxi -D voice.wav)" whitenoise vol 0.0005
sox -m -v 1 voice.wav -v 1 hiss.wav speech.wav
spoken_s=$(soxi -D voice.wav | awk '{ print $1 - 9 }')

# The search fails when any window closes during it.
window() {
    for _ in 1 2 3 4 5; do timeout 30 xdotool search --sync --onlyvisible --name "$1" | tail -1 && return; done
    return 1
}
click() { xdotool mousemove --window "$1" "$2" "$3" sleep 0.5 click 1 sleep 1; }
shoot() { import -window "$1" -strip "$images/$2.png"; }

open_app() {
    echo "{\"version\": 1, \"preferences\": {\"window_size\": [1280, 800], $1}}" >settings.json
    "$app" &
    app_id=$! app_window=$(window '^voicemap$')
    xdotool mousemove 0 0 sleep 1
    paplay --device air speech.wav &
}

app() {
    pulseaudio -n --daemonize=no --use-pid-file=no --exit-idle-time=-1 -L "module-native-protocol-unix socket=$PWD/socket" \
        -L "module-null-sink sink_name=air rate=48000 norewinds=1" \
        -L "module-remap-source master=air.monitor source_name=mic source_properties=device.description=Microphone" 2>/dev/null &
    sleep 2
    open_app '"theme": "dark"'
    sleep "$spoken_s" 0.1
    shoot "$app_window" live
    kill $app_id
    sleep 1
    open_app '"theme": "light", "vowel_map": "english-vowels", "vowel_view": "formants", "emotion_view": "visits"'
    sleep "$spoken_s"
    click "$app_window" 1015 33
    xdotool mousemove 0 0 sleep 2
    shoot "$app_window" frozen
    kill $app_id
}

ardour() {
    jackd --no-realtime -d dummy -r 48000 -p 2048 >/dev/null 2>&1 &
    mkdir -p .vst3 .config/ardour7
    cp -r "$bundle" .vst3
    touch .config/ardour7/.a7
    echo '<Ardour><Config><Option name="try-autostart-engine" value="1"/><Option name="discover-plugins-on-start" value="1"/>
        </Config></Ardour>' >.config/ardour7/config
    echo '<instant><no-memory-warning/></instant>' >.config/ardour7/instant.xml
    LD_LIBRARY_PATH=/usr/lib/ardour7 /usr/lib/ardour7/ardour-vst3-scanner "$PWD/.vst3/voicemap.vst3" >/dev/null
    cat >session.lua <<LUA
AudioEngine:set_backend("JACK", "", "")
create_session("$PWD/Session", "Session", 48000)
Session:new_audio_track(1, 1, nil, 1, "Voice", ARDOUR.PresentationInfo.max_order, ARDOUR.TrackMode.Normal, true)
Session:save_state("")
close_session()
LUA
    sleep 2
    ardour7-lua session.lua
    # Ardour's Lua shell knows no VST3 plugins, so this one is written into the session, before the track's fader.
    plugin='<Processor id="9999" name="voicemap" active="1" type="vst3" unique-id="766F6963656D61704C69766556696577" count="1"/>'
    sed -i "/<Route .*name=\"Voice\"/,/<\/Route>/ s|<Processor .*type=\"amp\">|$plugin&|" Session/Session.ardour
    echo 'pcm.track { type plug; slave.pcm { type jack; playback_ports { 0 "ardour:Voice/audio_in 1" } } }' >.asoundrc
    command ardour --no-splash --no-announcements Session/Session.ardour >ardour.log 2>&1 &
    # Choose JACK and connect; open the mixer and fill the screen; monitor the input; open the editor.
    window 'Audio/MIDI Setup' >/dev/null
    xdotool sleep 3 mousemove 750 349 click 1 sleep 1 key Down key Return sleep 2 mousemove 1048 650 click 1
    window 'Session - Ardour' >/dev/null
    xdotool sleep 8 mousemove 1402 194 click 1 sleep 2 mousemove 750 110 click --repeat 2 --delay 80 1 sleep 3
    xdotool mousemove 388 500 click 1 sleep 1 mousemove 365 234 click --repeat 2 --delay 80 1
    editor=$(window 'Voice.*voicemap')
    xdotool sleep 4 windowmove "$editor" 372 135 mousemove 200 700 sleep 1
    sox -q speech.wav -t alsa track &
    sleep "$spoken_s" 0.1
    shoot root ardour
    sleep "${LINGER_S:-0}"
}

for picture in ${*:-app ardour}; do $picture; done
