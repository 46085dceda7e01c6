#include "formats/audio/clip.h"

#include "formats/audio/muted_stderr.h"
#include "formats/io/locator.h"
#include "libscene/base/error.h"

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <memory>
#include <numeric>
#include <sndfile.hh>

namespace scene::audio {
namespace {

/// A file in memory for libsndfile to read or write. It must outlive its handle.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes = {}) : bytes_(bytes) {}

    SndfileHandle open(int mode, int format = 0, int channels = 0, int rate = 0) {
        SF_VIRTUAL_IO calls{size, seek, read, write, tell};
        return {calls, this, mode, format, channels, rate};
    }
    Bytes take() { return Bytes::owning(std::move(bytes_)); }

private:
    static MemoryFile& from(void* self) { return *static_cast<MemoryFile*>(self); }
    static sf_count_t size(void* self) { return std::ssize(from(self).bytes_); }
    static sf_count_t tell(void* self) { return from(self).position_; }

    static sf_count_t seek(sf_count_t offset, int whence, void* self) {
        const sf_count_t base = whence == SEEK_SET ? 0 : whence == SEEK_CUR ? tell(self) : size(self);
        return from(self).position_ = base + std::clamp(offset, -base, size(self) - base);
    }
    static sf_count_t read(void* into, sf_count_t count, void* self) {
        const size_t copied = from(self).bytes_.copy(static_cast<char*>(into), count, tell(self));
        from(self).position_ += static_cast<sf_count_t>(copied);
        return static_cast<sf_count_t>(copied);
    }
    static sf_count_t write(const void* data, sf_count_t count, void* self) {
        from(self).bytes_.replace(tell(self), count, static_cast<const char*>(data), count);
        from(self).position_ += count;
        return count;
    }

    std::string bytes_;
    sf_count_t position_ = 0;
};

SndfileHandle openToRead(MemoryFile& file) {
    SndfileHandle handle = file.open(SFM_READ);
    if (handle.error() != 0 || handle.frames() <= 0 || handle.frames() == SF_COUNT_MAX)
        throw Error("the audio is damaged, empty or in an encoding that cannot be read");
    if (static_cast<size_t>(handle.frames()) > sampleLimit / handle.channels())
        throw Error(Code::pastLimit, "the audio has more than {} samples", sampleLimit);
    return handle;
}

Clip readSamples(const Bytes& file) {
    MemoryFile memory(asText(file));
    SndfileHandle handle = openToRead(memory);
    Clip clip{handle.samplerate(), handle.channels()};
    // The header's length is only a claim, so memory grows with what is really there.
    std::vector<float> block(size_t{4096} * clip.channels);
    sf_count_t count = 0;
    do {
        count = handle.read(block.data(), std::ssize(block));
        const std::span samples = std::span(block).first(count);
        if (handle.error() != 0 ||
            !std::all_of(samples.begin(), samples.end(), [](float x) { return std::isfinite(x); }))
            throw Error("the audio is damaged after {:.1f} s", clip.seconds());
        clip.samples.insert(clip.samples.end(), samples.begin(), samples.end());
    } while (count > 0);
    if (clip.samples.empty())
        throw Error("the audio ends before its first sample");
    return clip;
}

} // namespace

Clip decode(const Bytes& file) {
    const std::string_view type = mediaTypeOf(file);
    if (!type.starts_with("audio/"))
        throw Error("not a WAV, Ogg or MP3 file");
    if (type != "audio/mpeg")
        return readSamples(file);
    // libmpg123 remarks on every flaw. Holding the stream's lock makes other threads' messages wait, so none is lost.
    ::flockfile(stderr);
    const std::unique_ptr<FILE, void (*)(FILE*)> locked(stderr, ::funlockfile);
    const MutedStderr muted;
    return readSamples(file);
}

Clip toMono(Clip clip) {
    const size_t frames = clip.frames();
    for (size_t frame = 0; frame < frames; ++frame) {
        const float* first = &clip.samples[frame * clip.channels];
        clip.samples[frame] = std::accumulate(first, first + clip.channels, 0.0F) / static_cast<float>(clip.channels);
    }
    clip.samples.resize(frames);
    clip.channels = 1;
    return clip;
}

Bytes encodeWav(const Clip& clip) {
    MemoryFile memory;
    // The handle completes the header as it closes, at the end of this statement.
    memory.open(SFM_WRITE, SF_FORMAT_WAV | SF_FORMAT_PCM_16, clip.channels, clip.rate)
        .write(clip.samples.data(), std::ssize(clip.samples));
    return memory.take();
}

} // namespace scene::audio
